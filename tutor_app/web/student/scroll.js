// Pictures and formulas arrive late, so hold the latest question in view until the reader takes over.
(() => {
  clearInterval(window.holdLatest);
  const hold = (window.holdLatest = setInterval(() => {
    const asked = document.querySelectorAll('[data-testid="stChatMessage"]:has([aria-label$="user"])');
    const latest = asked[asked.length - 1];
    const main = latest?.closest(':has(> [data-testid="stMainBlockContainer"])');
    // Not scrollIntoView, which also scrolls the whole app when the reply is shorter than the screen.
    main?.scrollBy(0, latest.getBoundingClientRect().top - main.getBoundingClientRect().top - 64);
  }, 100));
  const release = () => clearInterval(hold);
  setTimeout(release, 3000);
  for (const event of ["wheel", "pointerdown", "keydown"]) addEventListener(event, release, { once: true });
})();
