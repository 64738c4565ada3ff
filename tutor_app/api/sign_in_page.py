"""The page that a sign-in link opens. It turns the link's code into a cookie that no script can read."""

from html import escape
from pathlib import Path
from string import Template
from typing import Annotated

from fastapi import APIRouter, BackgroundTasks, Form, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from core_lib.errors import ForbiddenError, UserError
from tutor_app.access.credentials import TOKEN_LIFE
from tutor_app.access.errors import SignInError
from tutor_app.access.first_teacher import is_first_link, redeem
from tutor_app.access.links import SIGN_IN_PAGE
from tutor_app.api.guard import WEB_APP, cookie_name, is_same_origin
from tutor_app.api.parameters import Text, TheGate, TheHome
from tutor_app.api.problems import describe
from tutor_app.api.session import NO_MAIL, Address, ask_for_link
from tutor_app.home import Home

router = APIRouter(include_in_schema=False)

PAGE = Template(Path(__file__).with_name("sign_in.html").read_text(encoding="utf-8"))
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; img-src data:; "
    "form-action 'self'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}
CONFIRM = """<p>This link works once, and keeps you signed in on this device for {days} days.</p>
<input type="hidden" name="code" value="{code}"><button autofocus>Sign in</button>"""
INTRODUCE = """<p>You are this tutor's first instructor.</p>
<label for="name">Your name, as students will see it</label>
<input id="name" name="name" autocomplete="name" maxlength="200" placeholder="Instructor" autofocus>
<label for="own_email">Your email address (optional)</label>
<input id="own_email" name="own_email" type="email" autocomplete="email" maxlength="254">"""
ASK_ADDRESS = """<label for="email">Your email address, as your instructor has it</label>
<input id="email" name="email" type="email" autocomplete="email" maxlength="254" required autofocus>
<button>Mail me a sign-in link</button>"""


@router.get("/")
def front_door() -> Response:
    return RedirectResponse(WEB_APP, 303)


@router.get(SIGN_IN_PAGE)
def show(home: TheHome, code: str = "") -> Response:
    """Mail scanners open every link, so the code is spent only when the button is pressed."""
    return _page(_confirmation(home, code) if code else _other_way(home))


@router.post(SIGN_IN_PAGE)
def submit(
    request: Request,
    gate: TheGate,
    later: BackgroundTasks,
    code: Annotated[Text, Form()] = "",
    email: Annotated[Text, Form(max_length=254)] = "",
    name: Annotated[Text, Form()] = "",
    own_email: Annotated[Text, Form()] = "",
) -> Response:
    try:
        if not is_same_origin(request):
            raise ForbiddenError("That form came from another site. Open your link itself.")
        if email:
            return _page(f"<p>{escape(ask_for_link(Address(email=email), request, gate, later).text)}</p>")
        token = redeem(gate.home, code, name, own_email)
    except UserError as error:
        status, detail = describe(error)
        back = f'<p><a href="{WEB_APP}">Already signed in here? Open the tutor.</a></p>'
        mendable = not isinstance(error, ForbiddenError | SignInError) and is_first_link(gate.home, code)
        form = _confirmation(gate.home, code) if mendable else _other_way(gate.home) + back
        return _page(f'<p role="alert">{escape(detail)}</p>{form}', status)
    response = RedirectResponse(WEB_APP, 303)
    secure = request.headers.get("origin", request.app.state.url).startswith("https:")
    life = int(TOKEN_LIFE.total_seconds())
    response.set_cookie(cookie_name(request), token, max_age=life, httponly=True, secure=secure)
    return response


def _confirmation(home: Home, code: str) -> str:
    return INTRODUCE * is_first_link(home, code) + CONFIRM.format(code=escape(code), days=TOKEN_LIFE.days)


def _other_way(home: Home) -> str:
    return f"<p>{NO_MAIL}</p>" if home.campus.post.is_local else ASK_ADDRESS


def _page(form: str, status: int = 200) -> Response:
    return HTMLResponse(PAGE.substitute(form=form, action=SIGN_IN_PAGE), status, HEADERS)
