from bayesboard.views import shell
from bayesboard.views.count import page

shell.enter()
page.show()
