"""Streamlit imports this file once, to start the server, and then runs it as a script to draw each page."""

import streamlit as st

if __name__ != "__main__":
    from bayesboard.runtime import assets, server, streams

    app = st.App(__file__, lifespan=server.lifespan, routes=[assets.ROUTE, streams.ROUTE])
else:
    from bayesboard.views import shell

    model_pages = [
        st.Page("pages/workbench.py", title="Workbench", default=True),
        st.Page("pages/ask.py", title="Ask", url_path="ask"),
        st.Page("pages/eliminate.py", title="Eliminate", url_path="eliminate"),
        st.Page("pages/messages.py", title="Messages", url_path="messages"),
        st.Page("pages/sample.py", title="Sample", url_path="sample"),
        st.Page("pages/count.py", title="Count", url_path="count"),
    ]
    lessons = [
        st.Page("pages/random-numbers.py", title="Random numbers", url_path="random-numbers"),
        st.Page("pages/monte-carlo.py", title="Monte Carlo", url_path="monte-carlo"),
        st.Page("pages/metropolis.py", title="Metropolis", url_path="metropolis"),
        st.Page("pages/variational.py", title="Variational", url_path="variational"),
    ]
    page = st.navigation({"": model_pages, "Lessons": lessons}, position="top")
    shell.show(page, lesson=page in lessons)
