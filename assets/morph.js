// Brings an element in line with new markup, and leaves the focus, open details, typed text and plots as they are.
(() => {
  const app = (window.glucoscope ??= {});

  const DRAWN_BY_A_LIBRARY = ".plot, .grid";

  // The server's markup escapes every text that comes from a user.
  function parse(markup) {
    const template = document.createElement("template");
    template.innerHTML = markup;
    return template.content;
  }

  function isSameThing(node, next) {
    if (node.nodeName !== next.nodeName) return false;
    if (node.nodeType !== Node.ELEMENT_NODE) return true;
    if (node.matches(".plot") !== next.matches(".plot") || node.matches(".grid") !== next.matches(".grid")) return false;
    return ["id", "name", "type", "data-submit"].every((name) => node.getAttribute(name) === next.getAttribute(name));
  }

  function copyAttributes(element, next) {
    const isTheUsers = (name) => name === "open" && element.matches("details");
    for (const name of element.getAttributeNames()) {
      if (!next.hasAttribute(name) && !isTheUsers(name)) element.removeAttribute(name);
    }
    for (const { name, value } of next.attributes) {
      if (element.getAttribute(name) !== value && !isTheUsers(name)) element.setAttribute(name, value);
    }
  }

  function morph(node, next) {
    if (!isSameThing(node, next)) return node.replaceWith(next);
    if (node.nodeType !== Node.ELEMENT_NODE) {
      if (node.nodeValue !== next.nodeValue) node.nodeValue = next.nodeValue;
      return;
    }
    copyAttributes(node, next);
    if (node.matches(DRAWN_BY_A_LIBRARY) || node.matches(".problem")) return;
    const children = [...node.childNodes];
    const nextChildren = [...next.childNodes];
    nextChildren.forEach((child, index) => (children[index] ? morph(children[index], child) : node.append(child)));
    children.slice(nextChildren.length).forEach((child) => child.remove());
  }

  // A widget that the user has touched no longer follows its attributes by itself.
  function resetWidgets(element) {
    for (const widget of element.querySelectorAll("[data-control]")) {
      if (widget.matches("select")) widget.value = widget.querySelector("[selected]")?.value;
      else if (widget.matches("[type=checkbox], [type=radio]")) widget.checked = widget.defaultChecked;
      else if (widget.value !== widget.defaultValue) widget.value = widget.defaultValue;
    }
  }

  Object.assign(app, { parse, morph, resetWidgets });
})();
