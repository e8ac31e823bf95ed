from bayesboard.views import shell
from bayesboard.views.lessons import page, variational

shell.enter()
page.show("variational", variational.FIT, variational.DIRECTIONS, variational.FACTORISED)
