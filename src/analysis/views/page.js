for (const figure of document.querySelectorAll("figure")) {
  const before = document.getElementById(figure.dataset.before).cloneNode();
  before.removeAttribute("id");
  before.className = "before";
  const slider = figure.querySelector("input");
  slider.before(before);
  slider.addEventListener("input", () => figure.style.setProperty("--split", slider.value + "%"));
}
