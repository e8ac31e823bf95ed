"""Streamlit imports this file once, to start the server, and then runs it as a script to draw each page."""

from functools import partial

import streamlit as st

from bayesboard.views import shell

if __name__ != "__main__":
    from bayesboard.runtime import assets, preview, server, streams, timeline, what_if

    routes = [assets.ROUTE, preview.ROUTE, streams.ROUTE, timeline.ROUTE, what_if.ROUTE]
    lifespan = partial(server.lifespan, shell.warming.start)
    app = st.App(__file__, lifespan=lifespan, routes=routes, middleware=assets.MIDDLEWARE)
else:
    shell.show()
