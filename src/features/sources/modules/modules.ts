import { found } from '../../../platform/errors.ts';
import type { ModuleName } from '../../../schema/vocabulary.ts';
import { csaf } from './csaf.ts';
import { darkweb } from './darkweb.ts';
import { iocList } from './ioc-list.ts';
import { kev } from './kev.ts';
import { misp } from './misp.ts';
import { ransomwareLeaks } from './ransomware-leaks.ts';
import { rss } from './rss.ts';
import { stix } from './stix.ts';
import type { Module } from './types.ts';
import { upload } from './upload.ts';

export const MODULES: Module[] = [upload, rss, darkweb, csaf, kev, stix, misp, ransomwareLeaks, iocList];

export const moduleNamed = (wanted: ModuleName) => found(MODULES.find(({ name }) => name === wanted));
