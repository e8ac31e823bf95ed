from bayesboard.views import shell
from bayesboard.views.lessons import integration, page, weighting

shell.enter()
page.show("monte-carlo", integration.IMPORTANCE, integration.DIMENSION, weighting.REPEATS, weighting.ROBOT)
