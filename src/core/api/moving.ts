export { answerImportOffer, type ImportOffer, offerImport } from '../backup/predecessor.ts'
