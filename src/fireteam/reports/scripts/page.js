// What every page does: it copies files, and names its tab.

const MILLISECONDS_OF_ANSWER = 2000;

for (const button of document.querySelectorAll(".take button")) {
  button.addEventListener("click", async () => {
    const { href } = button.parentNode.querySelector("a");
    try {
      await navigator.clipboard.writeText(decodeURIComponent(href.slice(href.indexOf(",") + 1)));
      button.textContent = "Copied";
    } catch {
      button.textContent = "The browser forbids copying here";
    }
    setTimeout(() => button.replaceChildren("Copy"), MILLISECONDS_OF_ANSWER);
  });
}

// A page does not hold its folder's name, which may change or be private. Its address has it.
if (location.pathname.startsWith("/")) {
  const [folder, file] = location.pathname.split("/").slice(-2).map(decodeURIComponent);
  const name = file === "report.html" ? folder : file;
  if (name) document.title = `${name} · ${document.title}`;
}
