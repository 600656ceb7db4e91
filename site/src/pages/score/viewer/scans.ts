// Finding the scan of a case among a person's files.
import type { MountedFile } from "../../../engine/protocol";

const IMAGE = /\.(nii|nii\.gz|nrrd|nhdr|mha|mhd|png)$/i;

/** The file is named for the case, with or without nnU-Net's channel, or lies in its folder. */
export function namesCase(path: string, caseId: string): boolean {
  const names = path.replace(IMAGE, "").split("/");
  return IMAGE.test(path) && names.some((name) => name === caseId || name === `${caseId}_0000`);
}

/** A single image that is named for no case is taken for the one that was open when it came. */
export function scanAmong(files: MountedFile[], caseId: string, droppedOn: string) {
  const images = files.filter(({ path }) => IMAGE.test(path));
  const named = images.filter(({ path }) => namesCase(path, caseId));
  // Beside a folder of per-organ masks, the scan is the file nearest the top.
  const [nearest] = named.sort((first, second) => first.path.length - second.path.length);
  return nearest ?? (images.length === 1 && caseId === droppedOn ? images[0] : undefined);
}
