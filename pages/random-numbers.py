from bayesboard.views import shell
from bayesboard.views.lessons import generators, page, transforms

shell.enter()
page.show(
    "random-numbers",
    generators.COMPARISON,
    generators.TWO_SEEDS,
    transforms.INTERVAL,
    transforms.INVERSE,
    transforms.REJECTION,
)
