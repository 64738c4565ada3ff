// On a phone the menu covers the page, so choosing from it closes it.
window.closeMenu ??= (event) => {
  if (matchMedia("(max-width: 767px)").matches && event.target.closest('[data-testid="stSidebar"] a')) {
    setTimeout(() => document.querySelector('[data-testid="stSidebarCollapseButton"] button')?.click());
  }
};
addEventListener("click", window.closeMenu, true);
