export { openLiveDemo } from '../demo.ts'
