export function replaceLocalStorage(items: { name: string; value: string }[]): void {
  localStorage.clear();
  for (const { name, value } of items) localStorage.setItem(name, value);
}
