export { auditOf, type LoadedSession, loadSessions } from './open.ts'
