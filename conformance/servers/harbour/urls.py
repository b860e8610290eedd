from django.contrib import admin
from django.urls import path

from .models import Boat

admin.site.register(
    Boat, list_display=["name", "rig"], search_fields=["name"], ordering=["name"], list_per_page=20
)
urlpatterns = [path("admin/", admin.site.urls)]
