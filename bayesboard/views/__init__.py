"""The pages, in Streamlit, and the widgets that they share."""
