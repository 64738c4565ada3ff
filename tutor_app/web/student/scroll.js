// Pictures and formulas arrive late, so hold the latest question in view until the reader takes over.
(() => {
  clearInterval(window.holdLatest);
  const hold = (window.holdLatest = setInterval(() => {
    const asked = document.querySelectorAll('[data-testid="stChatMessage"]:has([aria-label$="user"])');
    asked[asked.length - 1]?.scrollIntoView({ block: "start" });
  }, 100));
  const release = () => clearInterval(hold);
  setTimeout(release, 3000);
  for (const event of ["wheel", "pointerdown", "keydown"]) addEventListener(event, release, { once: true });
})();
