from bayesboard.views import shell
from bayesboard.views.ask import page

shell.enter()
page.show()
