// Registering with the owner's own agents.
export {
  AGENTS,
  type Installation,
  type InstallChange,
  install,
  parseAgent,
  readInstallation,
  uninstall,
} from '../install/install.ts'
