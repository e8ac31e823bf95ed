from bayesboard.views import shell
from bayesboard.views.learn import page

shell.enter()
page.show()
