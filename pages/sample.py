from bayesboard.views import shell
from bayesboard.views.sample import page

shell.enter()
page.show()
