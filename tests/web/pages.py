"""A page of the web app under Streamlit's own test runner, against the real API."""

from streamlit.testing.v1 import AppTest

from tutor_app.web.client import Api
from tutor_app.web.visit import Visit


def script(body, visit):
    from tutor_app.web.visit import run_pressed, show_news

    show_news()
    body(visit)
    run_pressed()


def open_page(page, client, **query):
    api = Api(client, client.headers["Authorization"])
    outline = api.get("outline")
    visit = Visit(Api(client, api.authorization, outline["name"]), api.get("me"), outline)
    app = AppTest.from_function(script, args=(page.show, visit), default_timeout=120)
    app.query_params.update(query)
    assert not app.run().exception
    return app


def press(app, label):
    next(button for button in app.button if button.label.startswith(label)).click().run()
    assert not app.exception


def text_of(app):
    return " ".join(element.value for element in app.markdown)
