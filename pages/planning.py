from bayesboard.views import shell
from bayesboard.views.lessons import page
from bayesboard.views.lessons.planning import growing, quadtrees, roadmaps, trees

shell.enter()
page.show("planning", growing.GROWING, roadmaps.ROADMAPS, quadtrees.QUADTREES, trees.TREES)
