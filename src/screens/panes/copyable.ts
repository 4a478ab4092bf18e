/** Something that C offers to copy. */
export interface Copyable {
  readonly label: string
  readonly text: string
}
