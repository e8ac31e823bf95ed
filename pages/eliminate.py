from bayesboard.views import shell
from bayesboard.views.eliminate import page

shell.enter()
page.show()
