export { diagnose, type Finding } from '../doctor/doctor.ts'
