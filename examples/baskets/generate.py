"""Print made-up baskets. A shopper plans a meal or two and takes one brand of each product."""

import random

MEALS = [
    ["pasta", "tomatoes", "parmesan", "basil"],
    ["tortillas", "beans", "salsa", "avocado"],
    ["oats", "milk", "honey", "berries"],
    ["rice", "tofu", "soy-sauce", "ginger"],
    ["bread", "butter", "jam", "tea"],
]

if __name__ == "__main__":
    chance = random.Random(1)
    for _ in range(20_000):
        products = [
            name for meal in chance.sample(MEALS, chance.choice([1, 1, 2])) for name in meal
        ]
        chance.shuffle(products)
        print(*(f"{name}-{chance.randint(1, 4)}" for name in products))
