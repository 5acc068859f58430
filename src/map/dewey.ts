export function describeDewey(number: string): string {
  return number;
}
