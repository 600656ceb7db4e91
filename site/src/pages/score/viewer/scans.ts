// Finding the scan of a case among a person's files.
import type { MountedFile } from "../../../engine/protocol";

const IMAGE = /\.(nii|nii\.gz|nrrd|nhdr|mha|mhd|png|jpe?g|tiff?|np[yz])$/i;

/** The file is named for the case, with or without nnU-Net's channel, or lies in its folder. */
export function namesCase(path: string, caseId: string): boolean {
  const names = path.replace(IMAGE, "").split("/");
  return IMAGE.test(path) && names.some((name) => name === caseId || name === `${caseId}_0000`);
}

/** A single image that does not name this case is its scan only if it was dropped on it. */
export function scanAmong(files: MountedFile[], caseId: string, droppedOn: string) {
  const images = files.filter(({ path }) => IMAGE.test(path));
  const named = images.filter(({ path }) => namesCase(path, caseId));
  // Beside a folder of per-organ masks, the scan is the file nearest the top.
  const depth = ({ path }: MountedFile) => path.split("/").length;
  const [nearest] = named.sort((a, b) => depth(a) - depth(b) || a.path.length - b.path.length);
  return nearest ?? (images.length === 1 && caseId === droppedOn ? images[0] : undefined);
}
