"""A Spark History Server's answers for a MockServer, where a test must steer or count them."""
import json

from .spark_logs import zipped


def history_of(logs):
    """Serves each log of {application id: bytes} as one finished attempt."""
    attempt = {"completed": True, "startTime": "2026-03-02T01:00:00.000GMT", "endTime": "2026-03-02T01:05:00.000GMT"}
    apps = {app: {"id": app, "attempts": [attempt]} for app in logs}

    def answer(call):
        app, _, part = call.route.removeprefix("/api/v1/applications").strip("/").partition("/")
        if app in logs and part == "logs":
            call.reply(body=zipped({app: logs[app]}))
        elif not app or (app in logs and not part):
            call.reply(body=json.dumps(apps[app] if app else list(apps.values())), Content_Type="application/json")
        else:
            call.reply(404, "no such app", Content_Type="text/plain")

    return answer
