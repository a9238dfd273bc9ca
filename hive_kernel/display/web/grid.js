export function mount(host, state) {
  host.innerHTML = state.html;
}
