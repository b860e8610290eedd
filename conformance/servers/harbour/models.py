from django.db import models


class Boat(models.Model):
    name = models.CharField(max_length=40, unique=True)
    rig = models.CharField(max_length=10, choices=[("sloop", "Sloop"), ("ketch", "Ketch")])
    papers = models.FileField(blank=True)

    def __str__(self) -> str:
        return self.name
