export { type DoctorOptions, diagnose, type Finding } from '../doctor/doctor.ts'
