export { readStatus, type Status } from '../status.ts'
