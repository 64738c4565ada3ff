"""The web app: Streamlit, as a client of the API. It reaches no store and checks no permission."""
