// Registering with the owner's own agents.
export {
  AGENTS,
  type AgentName,
  type Installation,
  type InstallChange,
  install,
  isPresent,
  parseAgent,
  readInstallation,
  uninstall,
} from '../install/install.ts'
