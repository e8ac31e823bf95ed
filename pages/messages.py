from bayesboard.views import shell
from bayesboard.views.messages import page

shell.enter()
page.show()
