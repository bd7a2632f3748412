from flask import Flask

from . import db, desk, jobs, public


def create_app():
    app = Flask(__name__)
    app.config.from_prefixed_env("TOOLSHED")
    app.register_blueprint(public.routes)
    app.register_blueprint(desk.routes, url_prefix="/desk")
    app.register_error_handler(db.Refused, lambda error: ({"error": str(error)}, 409))
    app.teardown_appcontext(db.close)
    app.cli.command("migrate")(db.migrate)
    app.cli.command("nightly")(jobs.nightly)
    return app
