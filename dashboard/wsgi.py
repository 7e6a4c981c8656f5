"""What the Procfile serves."""

from dashboard.app import create_server
from dashboard.config import Config

server = create_server(Config.from_environment())
