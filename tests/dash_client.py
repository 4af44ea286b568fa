"""Calls a Dash app's callbacks as its renderer would, with no browser. It runs none of the clientside ones."""

import json

ROUTER = "_pages_location"


def key_of(component_id):
    if isinstance(component_id, str):
        return component_id
    return json.dumps(component_id, sort_keys=True, separators=(",", ":"))


def components_in(value):
    if isinstance(value, list):
        for item in value:
            yield from components_in(item)
    elif isinstance(value, dict) and "namespace" in value:
        yield value["props"]
        yield from components_in(value["props"].get("children"))


class DashClient:
    """`fetch(path, body)` gives the JSON that the server answers, or None. With a body, it posts."""

    def __init__(self, fetch):
        self.fetch = fetch
        self.callbacks = [each for each in fetch("/_dash-dependencies", None) if not each.get("clientside_function")]
        self.layout = fetch("/_dash-layout", None)
        self.side_updates = {}
        self._index()

    def find(self, **keys):
        """The props of the components whose ids have these keys and values."""
        with_keys = [props for props in self._with_ids if isinstance(props["id"], dict)]
        return [props for props in with_keys if keys.items() <= props["id"].items()]

    def props(self, component_id):
        return next((props for props in self._with_ids if props["id"] == component_id), {})

    def open(self, path, search=""):
        """Until the first screen is drawn."""
        self.props("url").update(pathname=path, search=search)
        self.props(ROUTER).update(search=search)
        self.set(ROUTER, "pathname", path)

    def draw_the_rest(self):
        return self.set(self.find(store="painted")[0]["id"], "data", 1)

    def set(self, component_id, name, value):
        """Gives the ids and properties that the answer changed."""
        self.props(component_id)[name] = value
        callback = next(
            each
            for each in self.callbacks
            if any(given["property"] == name and _fits(given["id"], component_id) for given in each["inputs"])
        )
        matched = component_id if isinstance(component_id, dict) else self.find(store="drawn")[:1]
        matched = matched[0]["id"] if matched and isinstance(matched, list) else matched
        written = [] if callback.get("no_output") else callback["output"].strip(".").split("...")
        outputs = [dict(zip(("id", "property"), text.rsplit(".", 1), strict=True)) for text in written]
        outputs = [self._resolved(output, matched, with_value=False) for output in outputs]
        body = {
            "output": callback["output"],
            "outputs": outputs if callback["output"].startswith("..") or not outputs else outputs[0],
            "inputs": [self._resolved(given, matched) for given in callback["inputs"]],
            "state": [self._resolved(given, matched) for given in callback["state"]],
            "changedPropIds": [f"{key_of(component_id)}.{name}"],
        }
        answer = self.fetch("/_dash-update-component", body) or {}
        self.side_updates = answer.get("sideUpdate", {})
        for updates in (answer.get("response", {}), self.side_updates):
            for key, changes in updates.items():
                _apply(self.props(json.loads(key) if key.startswith("{") else key), changes)
            self._index()
        return answer.get("response", {})

    def _index(self):
        """Once an answer, or the load benchmark's visitors would take as much of the processor as its server."""
        self._with_ids = [props for props in components_in(self.layout) if "id" in props]

    def _resolved(self, dependency, matched, with_value=True):
        def entry(component_id):
            value = {"value": self.props(component_id).get(dependency["property"])} if with_value else {}
            return {"id": component_id, "property": dependency["property"], **value}

        if not dependency["id"].startswith("{"):
            return entry(dependency["id"])
        pattern = json.loads(dependency["id"])
        fixed = {
            key: matched[key] if value == ["MATCH"] else value for key, value in pattern.items() if value != ["ALL"]
        }
        if len(fixed) == len(pattern):
            return entry(fixed)
        return [entry(props["id"]) for props in self.find(**fixed) if props["id"].keys() == pattern.keys()]


def _fits(pattern, component_id):
    if isinstance(component_id, str) or not pattern.startswith("{"):
        return pattern == component_id
    wanted = json.loads(pattern)
    return wanted.keys() == component_id.keys() and all(
        isinstance(value, list) or component_id[key] == value for key, value in wanted.items()
    )


def _apply(props, changes):
    for name, value in changes.items():
        if isinstance(value, dict) and "__dash_patch_update" in value:
            props[name] |= {step["location"][0]: step["params"]["value"] for step in value["operations"]}
        else:
            props[name] = value
