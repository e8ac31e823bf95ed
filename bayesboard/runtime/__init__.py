"""Streamlit as a host: the line to the browser, long jobs, capacity and the browser's storage."""
