from bayesboard.views import shell
from bayesboard.views.lessons import metropolis, page

shell.enter()
page.show("metropolis", metropolis.WALK, metropolis.SWEEP, metropolis.HASTINGS)
