import type { Module } from './types.ts';
import { upload } from './upload.ts';

export const MODULES: Module[] = [upload];
