"""Django's admin, over 250 boats. Django can be set up only once in a process."""

from pathlib import Path
from wsgiref.types import WSGIApplication

import django
from django.conf import settings
from django.contrib.staticfiles.handlers import StaticFilesHandler
from django.core.management import call_command
from django.core.wsgi import get_wsgi_application

from . import PASSWORD, USER

CONTRIB = ("admin", "auth", "contenttypes", "sessions", "messages", "staticfiles")
MIDDLEWARE = [
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
]
PROCESSORS = [
    "django.template.context_processors.request",
    "django.contrib.auth.context_processors.auth",
    "django.contrib.messages.context_processors.messages",
]


def make(folder: Path) -> WSGIApplication:
    settings.configure(
        SECRET_KEY="only for this check",
        ALLOWED_HOSTS=["127.0.0.1"],
        INSTALLED_APPS=[*(f"django.contrib.{name}" for name in CONTRIB), "servers.harbour"],
        MIDDLEWARE=MIDDLEWARE,
        ROOT_URLCONF="servers.harbour.urls",
        TEMPLATES=[
            {
                "BACKEND": "django.template.backends.django.DjangoTemplates",
                "APP_DIRS": True,
                "OPTIONS": {"context_processors": PROCESSORS},
            }
        ],
        DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": folder / "db.sqlite3"}},
        DEFAULT_AUTO_FIELD="django.db.models.AutoField",
        MEDIA_ROOT=folder / "media",
        STATIC_URL="/static/",
    )
    django.setup()
    call_command("migrate", run_syncdb=True, verbosity=0)

    from django.contrib.auth.models import User

    from .harbour.models import Boat

    User.objects.create_superuser(USER, password=PASSWORD)
    Boat.objects.bulk_create(
        Boat(name=f"{'Gull' if n % 5 else 'Tern'} {n:03}", rig="sloop") for n in range(250)
    )
    return StaticFilesHandler(get_wsgi_application())


def stored(name: str) -> tuple[str, bytes]:
    """The rig and the papers of a boat."""
    from .harbour.models import Boat

    boat = Boat.objects.get(name=name)
    return boat.rig, boat.papers.read()
