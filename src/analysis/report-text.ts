/** What analysis reads of a report. All of it is plain text. */
export interface ReportText {
  title: string;
  text: string;
  /** The publisher's name. */
  source?: string | null;
  url?: string | null;
}
