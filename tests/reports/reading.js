// The browser runs this function, which lists what cannot be read in the page as it is laid out.
(isDark) => {
  const channels = (colour) => colour.match(/[\d.]+/g).map(Number);

  function background(element) {
    if (!element) return [255, 255, 255];
    const [red, green, blue, alpha = 1] = channels(getComputedStyle(element).backgroundColor);
    const behind = alpha < 1 ? background(element.parentElement) : [0, 0, 0];
    return [red, green, blue].map((own, index) => alpha * own + (1 - alpha) * behind[index]);
  }

  // These two formulas are those of WCAG 2.
  function luminance(colour) {
    const linear = (part) => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4);
    const [red, green, blue] = colour.map((part) => linear(part / 255));
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  }

  function contrast(element) {
    const text = luminance(channels(getComputedStyle(element).color)) + 0.05;
    const behind = luminance(background(element)) + 0.05;
    return Math.max(text / behind, behind / text);
  }

  function* faultsOf(element) {
    const hasText = [...element.childNodes].some((node) => node.data?.trim());
    const panel = element.parentElement.closest(".panel") ?? document.documentElement;
    if (!element.checkVisibility()) {
      if (hasText && !element.closest("thead, .take")) yield "is hidden";
      return;
    }
    if (element.getBoundingClientRect().right > panel.getBoundingClientRect().right + 1) {
      yield "sticks out";
    }
    const isClipped = getComputedStyle(element).overflow !== "visible";
    const hidden = Math.max(
      element.scrollWidth - element.clientWidth,
      element.scrollHeight - element.clientHeight,
    );
    if (isClipped && hidden > 1) yield "is cut off";
    if (hasText && contrast(element) < 4.5) yield "is too faint";
    if (element.alt && element.height > 0 && element.width < 0.65 * element.naturalWidth) {
      yield `is shrunk to ${element.width} pixels`;
    }
  }

  // What is marked as hidden waits for the reader to choose it.
  const chosen = "main *:not(.viewer, .viewer *, [hidden], [hidden] *)";
  const faults = [...document.querySelectorAll(chosen)].flatMap((each) => {
    const name = `${each.localName} "${(each.alt ?? each.textContent).trim().slice(0, 40)}"`;
    return [...faultsOf(each)].map((fault) => `${name} ${fault}`);
  });
  if (document.documentElement.scrollWidth > innerWidth) faults.push("the page is too wide");
  if (luminance(background(document.body)) < 0.5 !== isDark) faults.push("the theme is wrong");
  return faults;
};
