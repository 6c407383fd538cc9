from asgiref.sync import sync_to_async
from django.shortcuts import render

# A template may read the session or the database, so async views render off the event loop.
render_page = sync_to_async(render)
