export { type HomeConcern, readConcerns } from '../homes/concerns.ts'
export { readStatus, type Status } from '../status.ts'
